// A game's loop at 60 frames a second: a player walks through the station, and the game is saved and loaded half way.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "passerby.h"

enum { MOST_PEOPLE = 2000, MOST_HAPPENINGS = 4000 };

static void check(PasserbyStatus status) {
    if (status != PASSERBY_STATUS_OK) {
        char message[1000];
        passerby_error(message, sizeof message);
        fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static void print_speech(PasserbySimulation *station) {
    static PasserbyHappening happenings[MOST_HAPPENINGS];
    size_t count;
    check(passerby_happenings(station, happenings, MOST_HAPPENINGS, &count));
    for (size_t at = 0; at < count; at++) {
        if (strcmp(happenings[at].kind, "said") == 0) printf("%4.1f s  %s\n", happenings[at].time, happenings[at].text);
    }
}

int main(void) {
    PasserbySetup *setup;
    PasserbySimulation *station;
    check(passerby_setup_open("station", &setup));
    check(passerby_setup_seed(setup, 7));
    check(passerby_start(setup, NULL, &station));

    uint32_t player;
    const double start[3] = {5, 75, 0};
    check(passerby_add_person(station, &(PasserbyNewPerson){.name = "player", .position = start}, &player));

    static double positions[MOST_PEOPLE][3];
    const PasserbyPeople columns = {.position = &positions[0][0]};
    size_t count = 0;
    double time = 0;
    PasserbyPose pose;
    for (int frame = 1; frame <= 1200; frame++) {
        const double clock = frame / 60.0;
        while (time < clock) {
            const PasserbyDrive drive = passerby_drive_to(5 + 1.25 * time, 75, 0);
            check(passerby_drive(station, player, &drive));
            check(passerby_step(station));
            check(passerby_clock(station, &time, NULL, NULL));
            check(passerby_people(station, &columns, MOST_PEOPLE, &count));
            print_speech(station);
        }
        check(passerby_pose(station, player, clock, &pose));

        if (frame == 600) {
            check(passerby_say(station, player, "Make way, please", NULL));
            check(passerby_save(station, "game.save"));
            passerby_free(station);
            check(passerby_load("game.save", NULL, &station));
        }
    }

    uint64_t digest;
    check(passerby_clock(station, NULL, &digest, NULL));
    printf("%zu people. The player's hips are at x = %.1f. Digest %016" PRIx64 ".\n", count, pose.hips[0], digest);
    passerby_free(station);
    return 0;
}
