// Passerby's C interface. It is generated from the Rust source; do not edit it.
//
// Units are metres, seconds and radians. z is up, and heading 0 is +x, counter-clockwise. Text is UTF-8 and ends with a zero.
// A call returns PASSERBY_STATUS_OK, or else changes nothing and leaves a message for passerby_error.
// The caller owns every buffer, and no pointer is kept after a call. A call that fills a buffer takes its capacity and
// stores the length needed, so a capacity of 0 asks for the size. A pointer for a result may be null.
// A handle may move between threads, but only one may use it at a time.

#ifndef PASSERBY_H
#define PASSERBY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PASSERBY_JOINTS 23

#define PASSERBY_EXPRESSIONS 7

// In place of the number of a person or a word.
#define PASSERBY_NONE 4294967295

typedef enum PasserbyStatus {
  PASSERBY_STATUS_OK = 0,
  // A file, a name, a number or a position is wrong.
  PASSERBY_STATUS_REFUSED = 1,
  // A pointer that is needed is null, or text is not UTF-8.
  PASSERBY_STATUS_BAD_POINTER = 2,
  // Nothing was written but the length that is needed.
  PASSERBY_STATUS_BUFFER_TOO_SMALL = 3,
  // The person is not in the scene just now.
  PASSERBY_STATUS_ABSENT = 4,
  // A fault in Passerby. The handle can only be freed.
  PASSERBY_STATUS_INTERNAL = 5,
} PasserbyStatus;

// The first three are of the whole scene, and the rest of one person. All but `PASSERBY_REPORT_WHY` are JSON.
typedef enum PasserbyReport {
  PASSERBY_REPORT_SUMMARY = 0,
  PASSERBY_REPORT_OBJECTS = 1,
  PASSERBY_REPORT_EVENTS = 2,
  PASSERBY_REPORT_TRAITS = 3,
  PASSERBY_REPORT_GOALS = 4,
  PASSERBY_REPORT_ACTIONS = 5,
  // Their story, in sentences.
  PASSERBY_REPORT_WHY = 6,
  PASSERBY_REPORT_WHY_AS_JSON = 7,
} PasserbyReport;

// A scene that has not started.
typedef struct PasserbySetup PasserbySetup;

// A running scene.
typedef struct PasserbySimulation PasserbySimulation;

typedef struct PasserbyTrait {
  const char *name;
  // For a trait such as `role`. Null for one that is a number.
  const char *word;
  float number;
} PasserbyTrait;

// Whatever is null is their crowd's. With no crowd, they have the whole default mind and no goal.
typedef struct PasserbyNewPerson {
  const char *name;
  const char *crowd;
  // x, y and z. The height picks the floor.
  const double *position;
  const float *heading;
  const char *goal;
  const struct PasserbyTrait *traits;
  size_t trait_count;
} PasserbyNewPerson;

// Where a driven body is to be at the end of the next step, and what it shows. Start from `passerby_drive_to`.
typedef struct PasserbyDrive {
  double position[3];
  // With NAN, it faces the way that it last moved, and looks the way that it faces.
  float heading;
  float gaze;
  // Any words, or null.
  const char *posture;
  const char *gesture;
  float radius;
  // The share of people who keep out of its way.
  float heeded;
} PasserbyDrive;

// A driven body and someone else have begun to touch.
typedef struct PasserbyContact {
  uint32_t driven;
  uint32_t other;
  double position[3];
  // Metres a second at which they were closing.
  float speed;
} PasserbyContact;

// Where one is asked for, null means every core, with explanations.
typedef struct PasserbySettings {
  // 0 uses every core, and 1 only the caller's thread.
  uint32_t threads;
  // Whether to keep what `PASSERBY_REPORT_WHY` needs.
  bool explains;
} PasserbySettings;

// With no joint turned, a body stands facing +x with its limbs hanging straight down.
typedef struct PasserbySkeleton {
  // Each joint comes after its parent. The first, the hips, has -1.
  int32_t parents[PASSERBY_JOINTS];
  // From the parent; for the hips, from the floor.
  float offsets[PASSERBY_JOINTS][3];
  float height;
} PasserbySkeleton;

typedef struct PasserbyPose {
  double hips[3];
  // Each joint's turn from its parent, as x, y, z and w; for the hips, from the world.
  float turns[PASSERBY_JOINTS][4];
  // For the left hand and the right, how far the thumb, the index finger and the others are curled, from 0 to 1.
  float curls[2][3];
  // From 0 to 1: blink, happy, angry, sad, surprised, aa and ou.
  float face[PASSERBY_EXPRESSIONS];
} PasserbyPose;

// The caller's arrays, with a row for each person present, in order of their number. Those that are null are left out.
typedef struct PasserbyPeople {
  uint32_t *person;
  // x, y and z in each row.
  double *position;
  // x and y in each row of these three. The last two are unit vectors.
  float *velocity;
  float *facing;
  float *gaze;
  uint16_t *level;
  // These three are for `passerby_word`.
  uint32_t *posture;
  uint32_t *gesture;
  uint32_t *activity;
  // Where their mind wants to go (x, y and z), at what speed, and the step round walls and people (x and y).
  double *wished_target;
  float *wished_speed;
  float *wished_velocity;
} PasserbyPeople;

// Something that someone perceived, decided, said, did or underwent. Longer text is cut short.
typedef struct PasserbyHappening {
  double time;
  uint32_t person;
  uint32_t other;
  // Such as `entered`, `said`, `decided` or `acted`.
  char kind[16];
  char subject[96];
  char detail[208];
  char text[400];
} PasserbyHappening;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Copies the message of this thread's last failure, cut short if need be, and returns the bytes that all of it takes.
size_t passerby_error(char *buffer, size_t capacity);

// They are there after the next step, or as soon as there is room.
enum PasserbyStatus passerby_add_person(struct PasserbySimulation *simulation,
                                        const struct PasserbyNewPerson *who,
                                        uint32_t *person);

enum PasserbyStatus passerby_remove_person(struct PasserbySimulation *simulation, uint32_t person);

enum PasserbyStatus passerby_set_trait(struct PasserbySimulation *simulation,
                                       uint32_t person,
                                       const struct PasserbyTrait *value);

// In English, such as "Officers, walk to the east exit".
enum PasserbyStatus passerby_instruct(struct PasserbySimulation *simulation, const char *instruction);

enum PasserbyStatus passerby_add_object(struct PasserbySimulation *simulation,
                                        const char *kind,
                                        const double *xyz,
                                        float heading,
                                        uint32_t *object);

enum PasserbyStatus passerby_remove_object(struct PasserbySimulation *simulation, uint32_t object);

// Starts an event of one of the library's kinds at someone, or else where they stand.
enum PasserbyStatus passerby_start_event_at(struct PasserbySimulation *simulation, const char *kind, uint32_t person);

// Starts an event of a kind that befalls places.
enum PasserbyStatus passerby_start_event_on(struct PasserbySimulation *simulation, const char *kind, const double *xyz);

// Starts one of the scene's own events.
enum PasserbyStatus passerby_trigger(struct PasserbySimulation *simulation, const char *event);

// By its position in `PASSERBY_REPORT_EVENTS`.
enum PasserbyStatus passerby_stop_event(struct PasserbySimulation *simulation, uint32_t event);

enum PasserbyStatus passerby_set_door(struct PasserbySimulation *simulation, const char *door, bool open);

// A body of a person's size, whom everyone avoids.
struct PasserbyDrive passerby_drive_to(double x, double y, double z);

// Takes a body from its mind, or drives it on.
enum PasserbyStatus passerby_drive(struct PasserbySimulation *simulation,
                                   uint32_t person,
                                   const struct PasserbyDrive *drive);

// Gives a driven body back to its mind.
enum PasserbyStatus passerby_let_go(struct PasserbySimulation *simulation, uint32_t person);

// Those that began in the last step.
enum PasserbyStatus passerby_contacts(struct PasserbySimulation *simulation,
                                      struct PasserbyContact *contacts,
                                      size_t capacity,
                                      size_t *count);

// Has someone say a message that behaviours know, such as "stand back" or "you, get help!". `listener` is whom it is
// addressed to, or `PASSERBY_NONE`.
enum PasserbyStatus passerby_say(struct PasserbySimulation *simulation,
                                 uint32_t person,
                                 const char *sentence,
                                 uint32_t *listener);

// While it is on, only `passerby_place` moves people.
enum PasserbyStatus passerby_set_minds_only(struct PasserbySimulation *simulation, bool on);

// Says where people are now: x, y and z for each. `headings` is null unless the host turns them too.
enum PasserbyStatus passerby_place(struct PasserbySimulation *simulation,
                                   const uint32_t *people,
                                   const double *positions,
                                   const float *headings,
                                   size_t count);

// From a scene file, a folder that holds `scene.toml`, or the name of a shipped scene.
enum PasserbyStatus passerby_setup_open(const char *scene, struct PasserbySetup **setup);

// From a scene's TOML.
enum PasserbyStatus passerby_setup_from_text(const char *toml, struct PasserbySetup **setup);

enum PasserbyStatus passerby_setup_seed(struct PasserbySetup *setup, uint64_t seed);

// As `--set KEY=VALUE` does.
enum PasserbyStatus passerby_setup_set(struct PasserbySetup *setup, const char *assignment);

// Supplies a file that the scene names, in place of one on the disk.
enum PasserbyStatus passerby_setup_file(struct PasserbySetup *setup, const char *path, const char *content);

// Supplies the `.wkt` plan at `path` as a navigation mesh: x and y for each vertex, and three vertices for each
// triangle. The floor reaches `agent_radius` beyond them.
enum PasserbyStatus passerby_setup_triangles(struct PasserbySetup *setup,
                                             const char *path,
                                             const double *vertices,
                                             size_t vertex_count,
                                             const uint32_t *triangles,
                                             size_t triangle_count,
                                             double agent_radius);

// For one that is never started.
void passerby_setup_free(struct PasserbySetup *setup);

// It frees the setup, whether or not it succeeds.
enum PasserbyStatus passerby_start(struct PasserbySetup *setup,
                                   const struct PasserbySettings *settings,
                                   struct PasserbySimulation **simulation);

// Advances by a tenth of a second.
enum PasserbyStatus passerby_step(struct PasserbySimulation *simulation);

// Writes one file that stands alone. One that is there is replaced only once the new one is whole.
enum PasserbyStatus passerby_save(struct PasserbySimulation *simulation, const char *path);

// From a file of `passerby_save`, or from a run folder where it ended.
enum PasserbyStatus passerby_load(const char *path,
                                  const struct PasserbySettings *settings,
                                  struct PasserbySimulation **simulation);

// The bytes that `passerby_save` would write.
enum PasserbyStatus passerby_to_bytes(struct PasserbySimulation *simulation,
                                      uint8_t *buffer,
                                      size_t capacity,
                                      size_t *length);

enum PasserbyStatus passerby_from_bytes(const uint8_t *bytes,
                                        size_t length,
                                        const struct PasserbySettings *settings,
                                        struct PasserbySimulation **simulation);

void passerby_free(struct PasserbySimulation *simulation);

// As in VRM.
enum PasserbyStatus passerby_joint_name(uint32_t joint, char *buffer, size_t capacity, size_t *length);

// The proportions that someone's poses are for.
enum PasserbyStatus passerby_skeleton(struct PasserbySimulation *simulation,
                                      uint32_t person,
                                      struct PasserbySkeleton *skeleton);

// At a time in the last step. Only those who have been posed in the last three seconds cost anything.
enum PasserbyStatus passerby_pose(struct PasserbySimulation *simulation,
                                  uint32_t person,
                                  double time,
                                  struct PasserbyPose *pose);

// The seconds since the start, a hash of every tick so far, and whether the duration is up or nobody is left or due.
enum PasserbyStatus passerby_clock(struct PasserbySimulation *simulation,
                                   double *time,
                                   uint64_t *digest,
                                   bool *is_over);

// `capacity` and `count` are in rows.
enum PasserbyStatus passerby_people(struct PasserbySimulation *simulation,
                                    const struct PasserbyPeople *columns,
                                    size_t capacity,
                                    size_t *count);

// The word for a posture, a gesture or an activity; empty for `PASSERBY_NONE`. A number never changes its word.
enum PasserbyStatus passerby_word(struct PasserbySimulation *simulation,
                                  uint32_t number,
                                  char *buffer,
                                  size_t capacity,
                                  size_t *length);

// The number of the person with this name.
enum PasserbyStatus passerby_person(struct PasserbySimulation *simulation, const char *name, uint32_t *person);

enum PasserbyStatus passerby_name(struct PasserbySimulation *simulation,
                                  uint32_t person,
                                  char *buffer,
                                  size_t capacity,
                                  size_t *length);

// Those of the last step.
enum PasserbyStatus passerby_happenings(struct PasserbySimulation *simulation,
                                        struct PasserbyHappening *happenings,
                                        size_t capacity,
                                        size_t *count);

// `report` is a `PasserbyReport`.
enum PasserbyStatus passerby_report(struct PasserbySimulation *simulation,
                                    uint32_t report,
                                    uint32_t person,
                                    char *buffer,
                                    size_t capacity,
                                    size_t *length);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PASSERBY_H */
