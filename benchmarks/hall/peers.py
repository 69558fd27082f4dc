"""The peers, on one thread. Only their steps are timed."""

import time
from collections.abc import Callable

import jupedsim
import pyrvo
import shapely
from scenes import DIRECTIONS, Crowd

RVO_STEP_S = 0.1


def seconds_a_person_second(step: Callable[[], object], step_s: float, seconds: float, people: int) -> float:
    steps = round(seconds / step_s)
    began = time.perf_counter()
    for _ in range(steps):
        step()
    return (time.perf_counter() - began) / (steps * step_s * people)


def rvo(crowd: Crowd, seconds: float) -> float:
    """Seconds for each person and simulated second, in a hall. The way to an exit never changes there."""
    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(RVO_STEP_S)
    for person in crowd.people:
        # Neighbour range and count, horizons for people and walls, radius, top speed.
        agent = simulator.add_agent((person.x, person.y), 5.0, 10, 2.0, 2.0, 0.2, person.speed)
        x, y = DIRECTIONS[person.goal]
        simulator.set_agent_pref_velocity(agent, (x * person.speed, y * person.speed))
    return seconds_a_person_second(simulator.do_step, RVO_STEP_S, seconds, len(crowd.people))


def jps(crowd: Crowd, seconds: float) -> float:
    """The same for JuPedSim's collision-free speed model, with its defaults."""
    floor = shapely.from_wkt(crowd.floor)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor)
    ways = {}
    for name, area in crowd.exits.items():
        aim = shapely.from_wkt(area).intersection(floor.buffer(-0.3)).representative_point()
        stage = simulation.add_waypoint_stage((aim.x, aim.y), 1.0)
        ways[name] = {"stage_id": stage, "journey_id": simulation.add_journey(jupedsim.JourneyDescription([stage]))}
    for person in crowd.people:
        own = {"position": (person.x, person.y), "desired_speed": person.speed}
        simulation.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(**own, **ways[person.goal]))
    return seconds_a_person_second(simulation.iterate, simulation.delta_time(), seconds, len(crowd.people))
