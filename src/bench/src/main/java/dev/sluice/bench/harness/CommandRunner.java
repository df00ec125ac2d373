package dev.sluice.bench.harness;

import dev.sluice.testbed.ChildProcess;
import java.util.List;
import java.util.Map;

/** Runs the executables on the PATH that some benchmarks require. */
public final class CommandRunner {
    private CommandRunner() {}

    /** Returns the standard output of {@code command}, and throws if its exit code is not zero. */
    public static String runCommand(String... command) {
        return new ChildProcess(List.of(command), Map.of())
                .awaitExit()
                .requireSuccess()
                .stdout()
                .strip();
    }

    /**
     * Returns the resident memory of {@code process} in MiB, excluding child processes such as a server's PostgreSQL
     * and Redis.
     */
    public static double measureResidentMebibytes(ProcessHandle process) {
        return Long.parseLong(runCommand("ps", "-o", "rss=", "-p", Long.toString(process.pid()))) / 1024.0;
    }
}
