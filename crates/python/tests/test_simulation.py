import pickle
import threading

import numpy as np
import passerby
import pytest

ROOM = "level = [{ name = 'room', plan = 'room.wkt' }]\ndoor = [{ name = 'gate', line = 'LINESTRING (9 0, 9 10)' }]"
MESH = passerby.Mesh([[0, 0], [10, 0], [10, 10], [0, 10]], [[0, 1, 2], [0, 2, 3]])


@pytest.fixture
def room():
    return passerby.Simulation(text=ROOM, files={"room.wkt": MESH})


def test_it_has_the_digest_of_the_command_line_however_it_is_saved(project, command):
    command("run station --out theirs --seed 3 --duration 4 --set crowd.commuters.count=30")
    station = passerby.Simulation("station", seed=3, set={"crowd.commuters.count": 30})
    station.step(10)
    station.save("station.save")
    station = passerby.Simulation.load("station.save")
    station.step(10)
    station = pickle.loads(pickle.dumps(passerby.Simulation.load(station.to_bytes(), threads=1)))
    station.step(20)
    assert (station.time, station.digest) == (4, passerby.Run("theirs").summary["digest"])
    assert np.array_equal(station.positions(), passerby.Simulation.load("theirs").people().position)


def test_people_objects_and_events_come_and_go(room):
    room.add_person("sitter", (3, 3), traits={"age": np.float64(70), "role": "guide"})
    chair = room.add_object("chair", np.array([6, 3, 0]))
    room.set_trait("sitter", "haste", 1)
    room.set_door("gate", False)
    room.instruct("Sitter, sit down")
    room.step(5)
    assert room.actions(0)[0]["action"] == "sit_on"
    assert room.goals("sitter")[0]["name"] == "Sitter, sit down"
    assert room.traits(0).items() >= {"age": 70, "role": "guide", "haste": 1}.items()
    room.step(100)
    people = room.people()
    assert (room.word(people.posture[0]), room.word(people.gesture[0])) == ("sitting", None)
    assert "Was directed" in repr(room.why(people.person[0]))

    poses = room.poses(["sitter"])
    assert poses.turns.shape == (1, len(passerby.JOINTS), 4)
    assert poses.joints[0, passerby.JOINTS.index("Head"), 2] < 0.8 * room.skeleton(0).height

    room.remove_object(chair)
    room.start_event_at("collapse", "sitter")
    room.step(2)
    room.stop_event(0)
    room.remove_person(0)
    room.step()
    assert "sitter left." in [happening.text for happening in room.happenings()]
    assert (room.objects()[0]["gone"], room.events()[0]["ended"], room.is_over) == (True, 10.7, True)
    assert (room.positions().shape, room.poses([0]).joints.shape[0]) == ((0, 3), 0)


def test_a_robot_touches_and_is_answered(room):
    room.add_person("robot", (2, 5), traits={"role": "robot"})
    other = room.add_person(position=(4, 5), heading=3.1)
    room.step()
    room.drive("robot", (3.5, 5), gaze=0, radius=0.6, heeded=0)
    room.step()
    assert [(contact.driven, contact.other) for contact in room.contacts()] == [(0, other)]
    assert room.say("robot", "You, stand back") == other
    room.step(15)
    assert "Weighed “whether to do as asked”" in repr(room.why(other))


def test_arrays_move_everyone(project):
    hall = passerby.Simulation(set={"event": [], "duration": 100})
    hall.set_minds_only()
    while not hall.is_over:
        hall.step()
        people = hall.people()
        people.position[:, :2] += 0.1 * hall.wishes().velocity
        hall.place(people.person[::-1], people.position[::-1])
    assert hall.summary()["arrived"] == 20


def test_other_threads_run_during_a_step():
    station, seen = passerby.Simulation("station", threads=1), False
    stepping = threading.Thread(target=station.step, args=[600])
    stepping.start()
    while stepping.is_alive() and not seen:
        try:
            station.name(0)
        except RuntimeError as error:
            seen = "borrowed" in str(error)
    stepping.join()
    assert seen


def test_mistakes_are_named(room):
    room.add_person("one", (3, 3))
    for attempt, expected in [
        (lambda: room.why("onee"), "did you mean `one`"),
        (lambda: room.name(-1), "nobody has the number -1"),
        (lambda: room.add_person(position=(3,)), "x, y and perhaps z"),
        (lambda: room.start_event_on("fire", (30, 3)), "not on the floor"),
        (lambda: room.trigger("nothing"), "event"),
        (lambda: room.place([0], [[1, 1]]), "shape is"),
        (lambda: room.place([0.5], [[1, 1, 0]]), "whole numbers"),
        (lambda: room.place([0, 0], [[1, 1, 0]]), "one position"),
        (lambda: passerby.Simulation.load(b"nonsense"), "not a saved"),
    ]:
        with pytest.raises(passerby.InputError, match=expected):
            attempt()


def test_someone_who_is_driven_with_no_height_goes_up_a_stair_and_stays_there():
    scene = """level = [{ name = "low", plan = "room.wkt" }, { name = "high", plan = "room.wkt", elevation = 2 }]
    stair = [{ name = "stair", from = "low", to = "high", line = "LINESTRING (3 5, 7 5)", width = 2 }]"""
    house = passerby.Simulation(text=scene, files={"room.wkt": MESH})
    with pytest.raises(passerby.InputError, match="several levels"):
        house.add_person("player", (1, 5))
    house.add_person("player", (1, 5, 0))
    for tick in range(81):
        house.step()
        house.drive("player", (1 + 0.1 * tick, 5))
    house.step()
    assert house.positions().tolist() == [[9, 5, 2]]
