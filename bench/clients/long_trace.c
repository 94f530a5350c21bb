/* Writes with libotf2 what Score-P records of a small MPI program on four ranks: a ring, a halo
 * exchange, a task farm and five collectives in each step. Prints its records and its messages.
 *
 * usage: long_trace FOLDER STEPS */
#include <inttypes.h>
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>

enum { RANKS = 4, STEP_TICKS = 100000, HALO_BYTES = 32768 };
enum { WORLD, EVEN_RANKS, ODD_RANKS, COMMUNICATORS };
enum {
    MAIN,
    WORK,
    RING,
    HALO,
    FARM,
    GROUPS,
    SENDRECV,
    IRECV,
    ISEND,
    WAITALL,
    SEND,
    RECV,
    ALLGATHER,
    GATHER,
    SCATTER,
    SCAN,
    BARRIER,
    REGIONS
};

static const char *const names[] = {
    "main",          "work",       "ring",        "halo",        "farm",       "groups",
    "MPI_Sendrecv",  "MPI_Irecv",  "MPI_Isend",   "MPI_Waitall", "MPI_Send",   "MPI_Recv",
    "MPI_Allgather", "MPI_Gather", "MPI_Scatter", "MPI_Scan",    "MPI_Barrier"};
static const OTF2_TimeStamp origin = UINT64_C(1) << 50;

/* The rank that is being written. */
static OTF2_EvtWriter *events;
static OTF2_TimeStamp now;
static uint32_t rank;
static uint64_t requests, messages;

static void check(OTF2_ErrorCode status) {
    if (status != OTF2_SUCCESS) {
        fprintf(stderr, "long_trace: %s\n", OTF2_Error_GetDescription(status));
        exit(1);
    }
}

static OTF2_TimeStamp tick(void) { return now += 100 + (uint64_t)rand() % 400; }
static void enter(OTF2_RegionRef region) {
    check(OTF2_EvtWriter_Enter(events, NULL, tick(), region));
}
static void leave(OTF2_RegionRef region) {
    check(OTF2_EvtWriter_Leave(events, NULL, tick(), region));
}

/* All ranks begin each phase of a step together, so that messages arrive after they leave. */
static void wait_until(uint64_t step, uint64_t percent) {
    OTF2_TimeStamp time = origin + (step + 1) * STEP_TICKS + percent * STEP_TICKS / 100;
    now = time > now ? time : now;
}

static void work(void) {
    enter(WORK);
    leave(WORK);
}

static void ring(uint64_t step) {
    enter(RING);
    work();
    enter(SENDRECV);
    check(OTF2_EvtWriter_MpiSend(events, NULL, tick(), (rank + 1) % RANKS, WORLD, 0, 64));
    wait_until(step, 5);
    check(OTF2_EvtWriter_MpiRecv(events, NULL, tick(), (rank + RANKS - 1) % RANKS, WORLD, 0, 64));
    leave(SENDRECV);
    leave(RING);
    messages++;
}

static void halo(uint64_t step) {
    const uint32_t peers[] = {(rank + RANKS - 1) % RANKS, (rank + 1) % RANKS};
    enter(HALO);
    for (uint32_t side = 0; side < 2; side++) {
        enter(IRECV);
        check(OTF2_EvtWriter_MpiIrecvRequest(events, NULL, tick(), requests + side));
        leave(IRECV);
    }
    work();
    for (uint32_t side = 0; side < 2; side++) {
        enter(ISEND);
        check(OTF2_EvtWriter_MpiIsend(events, NULL, tick(), peers[1 - side], WORLD, 1 + side,
                                      HALO_BYTES, requests + 2 + side));
        leave(ISEND);
        messages++;
    }
    work();
    enter(WAITALL);
    wait_until(step, 20);
    for (uint32_t side = 0; side < 2; side++) {
        check(OTF2_EvtWriter_MpiIrecv(events, NULL, tick(), peers[side], WORLD, 1 + side,
                                      HALO_BYTES, requests + side));
        check(OTF2_EvtWriter_MpiIsendComplete(events, NULL, tick(), requests + 2 + side));
    }
    leave(WAITALL);
    leave(HALO);
    requests += 4;
}

static void farm(uint64_t step) {
    uint32_t tag = 3 + step % 1000;
    enter(FARM);
    for (uint32_t worker = 1; rank == 0 && worker < RANKS; worker++) {
        enter(RECV);
        wait_until(step, 30);
        check(OTF2_EvtWriter_MpiRecv(events, NULL, tick(), worker, WORLD, tag, 8));
        leave(RECV);
    }
    if (rank != 0) {
        work();
        enter(SEND);
        check(OTF2_EvtWriter_MpiSend(events, NULL, tick(), 0, WORLD, tag, 8));
        leave(SEND);
        messages++;
    }
    leave(FARM);
}

static void groups(uint64_t step) {
    const OTF2_CommRef half = EVEN_RANKS + rank % 2;
    const struct {
        OTF2_CollectiveOp operation;
        OTF2_CommRef communicator;
        uint32_t root;
        uint64_t bytes;
    } calls[] = {
        {OTF2_COLLECTIVE_OP_ALLGATHER, half, OTF2_UNDEFINED_UINT32, 64},
        {OTF2_COLLECTIVE_OP_GATHER, WORLD, step % RANKS, 32},
        {OTF2_COLLECTIVE_OP_SCATTER, half, step % 2, 32},
        {OTF2_COLLECTIVE_OP_SCAN, WORLD, OTF2_UNDEFINED_UINT32, 32},
        {OTF2_COLLECTIVE_OP_BARRIER, half, OTF2_UNDEFINED_UINT32, 0},
    };
    enter(GROUPS);
    for (uint32_t at = 0; at < 5; at++) {
        work();
        enter(ALLGATHER + at);
        check(OTF2_EvtWriter_MpiCollectiveBegin(events, NULL, now));
        wait_until(step, 50 + 10 * at);
        check(OTF2_EvtWriter_MpiCollectiveEnd(events, NULL, tick(), calls[at].operation,
                                              calls[at].communicator, calls[at].root,
                                              calls[at].bytes, calls[at].bytes));
        check(OTF2_EvtWriter_Leave(events, NULL, now, ALLGATHER + at));
    }
    leave(GROUPS);
}

/* Score-P maps each rank's ids and corrects its clock, and a reader pays for both. */
static void define_locally(OTF2_Archive *archive, uint64_t steps) {
    OTF2_DefWriter *writer = OTF2_Archive_GetDefWriter(archive, rank);
    OTF2_IdMap *regions = OTF2_IdMap_Create(OTF2_ID_MAP_DENSE, REGIONS);
    for (uint32_t region = 0; region < REGIONS; region++) {
        check(OTF2_IdMap_AddIdPair(regions, region, REGIONS - 1 - region));
    }
    check(OTF2_DefWriter_WriteMappingTable(writer, OTF2_MAPPING_REGION, regions));
    OTF2_IdMap_Free(regions);
    check(OTF2_DefWriter_WriteClockOffset(writer, origin, 0, 0.0));
    check(
        OTF2_DefWriter_WriteClockOffset(writer, origin + (steps + 2) * STEP_TICKS, 7 * rank, 0.0));
    check(OTF2_Archive_CloseDefWriter(archive, writer));
}

static OTF2_StringRef string(OTF2_GlobalDefWriter *writer, const char *text) {
    static OTF2_StringRef next;
    check(OTF2_GlobalDefWriter_WriteString(writer, next, text));
    return next++;
}

static void define(OTF2_GlobalDefWriter *writer, uint64_t steps, const uint64_t *records) {
    check(OTF2_GlobalDefWriter_WriteClockProperties(
        writer, 1000000000, origin, (steps + 2) * STEP_TICKS, OTF2_UNDEFINED_TIMESTAMP));
    OTF2_StringRef empty = string(writer, ""), node = string(writer, "node");
    check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, node, node,
                                                   OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    for (uint32_t at = 0; at < RANKS; at++) {
        char name[32];
        snprintf(name, sizeof name, "MPI Rank %" PRIu32, at);
        check(OTF2_GlobalDefWriter_WriteLocationGroup(writer, at, string(writer, name),
                                                      OTF2_LOCATION_GROUP_TYPE_PROCESS, 0,
                                                      OTF2_UNDEFINED_LOCATION_GROUP));
        check(OTF2_GlobalDefWriter_WriteLocation(writer, at, string(writer, "Master thread"),
                                                 OTF2_LOCATION_TYPE_CPU_THREAD, records[at], at));
    }
    const OTF2_RegionRole collectives[] = {
        OTF2_REGION_ROLE_COLL_ALL2ALL, OTF2_REGION_ROLE_COLL_ALL2ONE, OTF2_REGION_ROLE_COLL_ONE2ALL,
        OTF2_REGION_ROLE_COLL_OTHER, OTF2_REGION_ROLE_BARRIER};
    for (uint32_t id = 0; id < REGIONS; id++) {
        uint32_t region = REGIONS - 1 - id;
        OTF2_StringRef name = string(writer, names[region]);
        OTF2_Paradigm paradigm = region < SENDRECV ? OTF2_PARADIGM_COMPILER : OTF2_PARADIGM_MPI;
        OTF2_RegionRole role =
            region < SENDRECV ? OTF2_REGION_ROLE_FUNCTION : OTF2_REGION_ROLE_POINT2POINT;
        if (region >= ALLGATHER) {
            role = collectives[region - ALLGATHER];
        }
        check(OTF2_GlobalDefWriter_WriteRegion(writer, id, name, name, empty, role, paradigm, 0,
                                               empty, 0, 0));
    }
    const uint64_t members[COMMUNICATORS][RANKS] = {{0, 1, 2, 3}, {2, 0}, {3, 1}};
    check(OTF2_GlobalDefWriter_WriteGroup(writer, 0, empty, OTF2_GROUP_TYPE_COMM_LOCATIONS,
                                          OTF2_PARADIGM_MPI, 0, RANKS, members[WORLD]));
    for (uint32_t at = 0; at < COMMUNICATORS; at++) {
        check(OTF2_GlobalDefWriter_WriteGroup(writer, 1 + at, empty, OTF2_GROUP_TYPE_COMM_GROUP,
                                              OTF2_PARADIGM_MPI, 0, at == WORLD ? RANKS : 2,
                                              members[at]));
        OTF2_StringRef name = at == WORLD ? string(writer, "MPI_COMM_WORLD") : empty;
        check(OTF2_GlobalDefWriter_WriteComm(writer, at, name, 1 + at, OTF2_UNDEFINED_COMM, 0));
    }
}

static OTF2_FlushType always(void *data, OTF2_FileType type, OTF2_LocationRef location,
                             void *caller, bool is_final) {
    (void)data, (void)type, (void)location, (void)caller, (void)is_final;
    return OTF2_FLUSH;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: long_trace FOLDER STEPS\n", stderr);
        return 2;
    }
    uint64_t steps = strtoull(argv[2], NULL, 10), records[RANKS], total = 0;
    OTF2_Archive *archive = OTF2_Archive_Open(argv[1], "traces", OTF2_FILEMODE_WRITE, 1 << 20,
                                              1 << 18, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    const OTF2_FlushCallbacks flush = {always, NULL};
    check(OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    check(OTF2_Archive_OpenEvtFiles(archive));
    check(OTF2_Archive_OpenDefFiles(archive));
    for (rank = 0; rank < RANKS; rank++) {
        events = OTF2_Archive_GetEvtWriter(archive, rank);
        now = origin;
        enter(MAIN);
        for (uint64_t step = 0; step < steps; step++) {
            wait_until(step, 0);
            ring(step);
            halo(step);
            farm(step);
            groups(step);
        }
        leave(MAIN);
        check(OTF2_EvtWriter_GetNumberOfEvents(events, &records[rank]));
        total += records[rank];
        check(OTF2_Archive_CloseEvtWriter(archive, events));
        define_locally(archive, steps);
    }
    define(OTF2_Archive_GetGlobalDefWriter(archive), steps, records);
    check(OTF2_Archive_CloseEvtFiles(archive));
    check(OTF2_Archive_CloseDefFiles(archive));
    check(OTF2_Archive_Close(archive));
    printf("%" PRIu64 " %" PRIu64 "\n", total, messages);
    return 0;
}
