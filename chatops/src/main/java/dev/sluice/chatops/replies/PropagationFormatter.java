package dev.sluice.chatops.replies;

import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.fleet.ProcessStatus;
import dev.sluice.control.fleet.PropagationStatus;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/** Formats the number of processes that applied a change, and the names of those that did not. */
final class PropagationFormatter {
    private PropagationFormatter() {}

    static String formatStatus(PropagationStatus status, Instant now, boolean changed) {
        if (!status.known()) {
            return "Redis is unavailable, so the processes' confirmation is unknown. They receive the rules without it.";
        }
        if (status.total() == 0) {
            return "No processes are connected. They receive it when they connect.";
        }
        String count = NumberFormats.formatInteger(status.applied()) + " of "
                + NumberFormats.formatCount(status.total(), "process");
        String sentence = changed ? count + " applied it in " + status.millis() + " ms." : count + " have it.";
        List<ProcessStatus> missing = status.missing();
        if (missing.isEmpty()) {
            return sentence;
        }
        int unlistedCount = status.total() - status.applied() - missing.size();
        return sentence + " Not confirmed: "
                + missing.stream()
                        .map(process -> process.name()
                                + (process.inTouch()
                                        ? ""
                                        : " (last seen " + DurationFormat.formatBetween(process.seenAt(), now)
                                                + " ago)"))
                        .collect(Collectors.joining(", "))
                + (unlistedCount > 0 ? " and " + NumberFormats.formatInteger(unlistedCount) + " more." : ".");
    }
}
