package dev.sluice.acceptance.faults;

import dev.sluice.acceptance.faults.RunHistory.Attempt;
import dev.sluice.acceptance.faults.RunHistory.JobRemoval;
import dev.sluice.acceptance.faults.RunHistory.ProbeResult;
import dev.sluice.acceptance.faults.RunHistory.RecoveryMeasurement;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats the statistics of a run as docs/faults.md shows them. */
final class SummaryFormatter {
    private SummaryFormatter() {}

    static String formatSummary(RunHistory history) {
        StringBuilder text =
                new StringBuilder("| Fault | Times | Median ms | Longest ms |\n| --- | --- | --- | --- |\n");
        history.recoveries().stream()
                .sorted(Comparator.comparingLong(RecoveryMeasurement::millis))
                .collect(Collectors.groupingBy(RecoveryMeasurement::fault, TreeMap::new, Collectors.toList()))
                .forEach((fault, times) -> text.append("| %s | %d | %,d | %,d |%n"
                        .formatted(
                                fault,
                                times.size(),
                                times.get(times.size() / 2).millis(),
                                times.getLast().millis())));
        DoubleSummaryStatistics load = history.recoveries().stream()
                .mapToDouble(RecoveryMeasurement::load)
                .summaryStatistics();
        text.append("%nLoad average: %.1f, and at most %.1f.%n".formatted(load.getAverage(), load.getMax()));
        text.append("Commands: %,d, of which %,d acknowledged a change and %,d failed or got no response.%n"
                .formatted(
                        history.commands().size(),
                        history.commands().stream()
                                .filter(command -> command.changeId() != 0)
                                .count(),
                        history.commands().stream()
                                .filter(command -> command.status() != 200)
                                .count()));
        text.append("Jobs: %,d, of which %,d were dropped, in %,d attempts.%n"
                .formatted(
                        history.jobs(),
                        findDrops(history).count(),
                        history.attempts().size()));
        history.probes().stream()
                .filter(probe -> probe.millis() > 0)
                .collect(Collectors.groupingBy(
                        ProbeResult::description, TreeMap::new, Collectors.summarizingLong(ProbeResult::millis)))
                .forEach((description, millis) ->
                        text.append("%s: %,d to %,d ms%n".formatted(description, millis.getMin(), millis.getMax())));
        return text.toString();
    }

    static Stream<Attempt> findDrops(RunHistory history) {
        Set<JobRemoval> removals = Set.copyOf(history.removals());
        return history.attempts().stream()
                .filter(attempt ->
                        !attempt.ran() && removals.contains(new JobRemoval(attempt.job(), attempt.version())));
    }
}
