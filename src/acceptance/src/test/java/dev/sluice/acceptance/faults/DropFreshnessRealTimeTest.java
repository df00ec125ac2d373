package dev.sluice.acceptance.faults;

import org.junit.jupiter.api.Tag;

/** Runs {@link DropFreshnessTests} with the production window of 60 s, which {@link ReplicasTest} shortens. */
@Tag("extended")
class DropFreshnessRealTimeTest extends DropFreshnessTests {}
