// Steps a scene on one thread and reads all positions after each step. Prints the seconds that took, and the digest.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "passerby.h"

enum { MOST_PEOPLE = 1000000 };

static double seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int count, char **arguments) {
    static double positions[MOST_PEOPLE][3];
    PasserbySetup *setup;
    PasserbySimulation *scene;
    if (count != 3) return fputs("usage: pace SCENE TICKS\n", stderr), 2;

    PasserbyStatus failed = passerby_setup_open(arguments[1], &setup);
    if (!failed) failed = passerby_start(setup, &(PasserbySettings){.threads = 1, .explains = false}, &scene);
    const double began = seconds();
    for (int ticks = atoi(arguments[2]); !failed && ticks > 0; ticks--) {
        failed = passerby_step(scene);
        if (!failed) failed = passerby_people(scene, &(PasserbyPeople){.position = &positions[0][0]}, MOST_PEOPLE, NULL);
    }
    if (failed) {
        char message[1000];
        passerby_error(message, sizeof message);
        return fprintf(stderr, "%s\n", message), 2;
    }
    uint64_t digest;
    passerby_clock(scene, NULL, &digest, NULL);
    printf("%f %016" PRIx64 "\n", seconds() - began, digest);
    passerby_free(scene);
    return 0;
}
