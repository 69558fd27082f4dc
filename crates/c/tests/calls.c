// Each call that the example does not make, and what a careless caller gets. It prints the digest of a plain run.
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "passerby.h"

#define OK(call) assert((call) == PASSERBY_STATUS_OK)
#define FAILS(call, status, words) assert((call) == PASSERBY_STATUS_##status && says(words))

static char text[100000];

static bool says(const char *words) {
    passerby_error(text, sizeof text);
    return strstr(text, words) != NULL;
}

static bool reports(PasserbySimulation *it, PasserbyReport report, uint32_t person, const char *words) {
    OK(passerby_report(it, report, person, text, sizeof text, NULL));
    return strstr(text, words) != NULL;
}

static void run(PasserbySimulation *it, int ticks) {
    while (ticks-- > 0) OK(passerby_step(it));
}

static PasserbySimulation *room(void) {
    PasserbySetup *setup;
    PasserbySimulation *it;
    const double vertices[] = {0, 0, 10, 0, 10, 10, 0, 10};
    const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    OK(passerby_setup_from_text("level = [{ name = 'l', plan = 'l.wkt' }]\ncrowd = [{ name = 'c', people = 'c.csv' }]\n"
                                "door = [{ name = 'gate', line = 'LINESTRING (9 0, 9 10)' }]\n"
                                "event = [{ name = 'later', kind = 'collapse', at = 999, person = 'zoë' }]", &setup));
    OK(passerby_setup_triangles(setup, "l.wkt", vertices, 4, triangles, 2, 0));
    OK(passerby_setup_file(setup, "c.csv", "id,x,y\nzoë,2,2\nb,5,5"));
    OK(passerby_setup_set(setup, "crowd.c.traits.age=33"));
    OK(passerby_start(setup, &(PasserbySettings){.threads = 1, .explains = true}, &it));
    return it;
}

static void changes_show(PasserbySimulation *it) {
    uint32_t chair, other, postures[2];
    OK(passerby_person(it, "b", &other));
    OK(passerby_set_trait(it, other, &(PasserbyTrait){.name = "role", .word = "guard"}));
    assert(reports(it, PASSERBY_REPORT_TRAITS, other, "\"role\":\"guard\"") && strstr(text, "\"age\":33"));
    OK(passerby_add_object(it, "chair", (double[]){5, 7, 0}, 0, &chair));
    OK(passerby_instruct(it, "b, sit down"));
    OK(passerby_set_door(it, "gate", false));
    run(it, 5);
    assert(reports(it, PASSERBY_REPORT_ACTIONS, other, "sit_on") && reports(it, PASSERBY_REPORT_GOALS, other, "sit down"));
    assert(reports(it, PASSERBY_REPORT_WHY, other, "Was directed") && reports(it, PASSERBY_REPORT_WHY_AS_JSON, other, "entries"));
    OK(passerby_remove_object(it, chair));
    OK(passerby_trigger(it, "later"));
    run(it, 40);
    OK(passerby_people(it, &(PasserbyPeople){.posture = postures}, 2, NULL));
    OK(passerby_word(it, postures[0], text, sizeof text, NULL));
    assert(strcmp(text, "lying") == 0 && reports(it, PASSERBY_REPORT_OBJECTS, 0, "\"gone\":true"));
    OK(passerby_stop_event(it, 0));
    run(it, 1);
    assert(reports(it, PASSERBY_REPORT_EVENTS, 0, "\"ended\":4.5") && reports(it, PASSERBY_REPORT_SUMMARY, 0, "digest"));
}

static void bodies_are_the_hosts(PasserbySimulation *it) {
    size_t count;
    double positions[2][3];
    float speeds[2];
    PasserbyContact contact;
    PasserbyDrive drive = passerby_drive_to(7, 7, 0);
    drive.radius = 1;
    OK(passerby_set_minds_only(it, true));
    OK(passerby_place(it, (uint32_t[]){0}, (double[]){7, 6.5, 0}, NULL, 1));
    OK(passerby_drive(it, 1, &drive));
    run(it, 1);
    OK(passerby_people(it, &(PasserbyPeople){.position = &positions[0][0], .wished_speed = speeds}, 2, NULL));
    OK(passerby_contacts(it, &contact, 1, &count));
    assert(positions[0][1] == 6.5 && speeds[1] == 0 && count == 1 && contact.driven == 1 && contact.other == 0);
    OK(passerby_let_go(it, 1));
    OK(passerby_remove_person(it, 1));
    run(it, 1);

    double time;
    PasserbySkeleton skeleton;
    OK(passerby_clock(it, &time, NULL, NULL));
    FAILS(passerby_pose(it, 1, time, NULL), ABSENT, "not there");
    OK(passerby_skeleton(it, 0, &skeleton));
    OK(passerby_joint_name(PASSERBY_JOINTS - 1, text, sizeof text, NULL));
    assert(skeleton.parents[0] == -1 && skeleton.height > 1.4 && strcmp(text, "RightToes") == 0);
}

static void mistakes_are_codes(PasserbySimulation *it) {
    size_t length;
    char small[5] = "????";
    PasserbySetup *setup;
    PasserbySimulation *none;
    FAILS(passerby_setup_open("staton", &setup), REFUSED, "station");
    FAILS(passerby_start(setup, NULL, &none), BAD_POINTER, "setup is null");
    FAILS(passerby_step(none), BAD_POINTER, "simulation is null");
    FAILS(passerby_instruct(it, NULL), BAD_POINTER, "null");
    FAILS(passerby_instruct(it, "\xff"), BAD_POINTER, "UTF-8");
    FAILS(passerby_start_event_at(it, "collapse", 77), REFUSED, "77");
    FAILS(passerby_start_event_on(it, "fire", (double[]){NAN, 0, 0}), REFUSED, "no position");
    FAILS(passerby_report(it, 99, 0, text, sizeof text, NULL), REFUSED, "99");
    FAILS(passerby_people(it, NULL, 0, &length), BUFFER_TOO_SMALL, "2 are needed");
    FAILS(passerby_name(it, 0, small, 4, &length), BUFFER_TOO_SMALL, "5 are needed");
    assert(length == 5 && strcmp(small, "????") == 0 && passerby_error(small, sizeof small) > 5 && strcmp(small, "the ") == 0);
    FAILS(passerby_from_bytes((const uint8_t *)"nonsense", 8, NULL, &none), REFUSED, "not a saved");
    passerby_free(none);
    passerby_setup_free(setup);
}

int main(void) {
    PasserbySimulation *it = room();
    mistakes_are_codes(it);
    changes_show(it);
    bodies_are_the_hosts(it);
    passerby_free(it);

    size_t length;
    uint64_t digest;
    PasserbySetup *setup;
    OK(passerby_setup_open("station", &setup));
    OK(passerby_start(setup, NULL, &it));
    run(it, 20);
    FAILS(passerby_to_bytes(it, NULL, 0, &length), BUFFER_TOO_SMALL, "needed");
    uint8_t *bytes = malloc(length);
    OK(passerby_to_bytes(it, bytes, length, NULL));
    passerby_free(it);
    OK(passerby_from_bytes(bytes, length, NULL, &it));
    free(bytes);
    run(it, 20);
    OK(passerby_clock(it, NULL, &digest, NULL));
    passerby_free(it);
    printf("%016" PRIx64, digest);
    return 0;
}
