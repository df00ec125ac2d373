package dev.sluice.demo;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jobrunr.jobs.states.StateName;

/** Prints the demo's output. The table is redrawn on a terminal, and repeated periodically in a pipe. */
final class DemoDisplay {
    private static final int PLAIN_INTERVAL_TICKS = 5;
    private static final String ROW_FORMAT = "%-16s %-17s %8s %9s %8s";

    private final boolean terminal;
    private int ticks;

    DemoDisplay(boolean terminal) {
        this.terminal = terminal;
    }

    void printInstructions(URI url, String token, Map<String, String> environment) {
        System.out.printf("""

                The demo is running at %s on temporary data. Ctrl-C ends it.
                Two JobRunr processes share %d jobs a second of each class; a class pauses at %d waiting.

                  Console  %s/console
                  Token    %s

                Let it run for a minute, then stage an incident from a second terminal and watch the console:

                  ./sluice demo surge
                  ./sluice demo slowdown
                  ./sluice demo flood

                Or try these there:

                  ./sluice jobs defer demo.ReportJob --reason "database is slow"
                  ./sluice feature set run_jobs_demo.ReportJob 50 --actors
                  ./sluice jobs drop demo.ReportJob --ignore-feature-flag-consistency-check
                  ./sluice lingering
                  ./sluice jobs resume demo.ReportJob

                """, url, LoadGenerator.JOBS_PER_TICK, LoadGenerator.MAX_WAITING, url, token);
        if (!environment.getOrDefault("SLUICE_HOME", "").isBlank()) {
            System.out.println("Set the same SLUICE_HOME there.\n");
        }
        if (!(environment.getOrDefault("SLUICE_URL", "") + environment.getOrDefault("SLUICE_TOKEN", "")).isBlank()) {
            System.out.println("Unset SLUICE_URL and SLUICE_TOKEN there first, or the commands go to that server.\n");
        }
    }

    void printStatus(List<JobRunrProcess> processes, Map<String, Long> waiting, DemoScenario scenario) {
        List<String> lines = new ArrayList<>(formatTable(processes, waiting));
        lines.add("Staged:  " + scenario.describe());
        if (terminal) {
            String cursorUp = ticks == 0 ? "" : "\033[" + lines.size() + "F";
            System.out.println(cursorUp + String.join("\033[K\n", lines) + "\033[K");
        } else if (ticks % PLAIN_INTERVAL_TICKS == 0) {
            System.out.println(String.join("\n", lines) + "\n");
        }
        ticks++;
    }

    private static List<String> formatTable(List<JobRunrProcess> processes, Map<String, Long> waiting) {
        List<String> lines =
                new ArrayList<>(List.of(ROW_FORMAT.formatted("JOB", "PROCESS", "RAN", "DEFERRED", "DROPPED")));
        List<String> backlogs = new ArrayList<>();
        waiting.forEach((jobClass, count) -> {
            backlogs.add(count + " " + jobClass);
            for (JobRunrProcess process : processes) {
                lines.add(ROW_FORMAT.formatted(
                        jobClass,
                        process.getDisplayName(),
                        process.getCount(jobClass, StateName.SUCCEEDED),
                        process.getCount(jobClass, StateName.SCHEDULED),
                        process.getCount(jobClass, StateName.DELETED)));
            }
        });
        lines.add("Waiting: " + String.join(", ", backlogs));
        return lines;
    }
}
