package dev.sluice.server.console;

import dev.sluice.control.audit.AuditEntry;
import dev.sluice.control.audit.AuditFilter;
import dev.sluice.control.audit.AuditSearchService;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.fleet.RecentActivityStore;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.FlagNameParser;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;

/** Builds previews for commands that run immediately when typed, but need a confirmation when triggered by a click. */
@Singleton
class ConfirmationDialogBuilder {
    private final ConsoleCommandRunner commandRunner;
    private final AuditSearchService auditSearch;
    private final RecentActivityStore activityStore;

    ConfirmationDialogBuilder(
            ConsoleCommandRunner commandRunner, AuditSearchService auditSearch, RecentActivityStore activityStore) {
        this.commandRunner = commandRunner;
        this.auditSearch = auditSearch;
        this.activityStore = activityStore;
    }

    DialogView previewDrop(PageContext context, CommandForm form) {
        String worker = FlagNameParser.parseWorkerName(form.requireValue("worker"));
        List<String> lines = new ArrayList<>();
        lines.add("This would discard %s in %s, %s. Nothing has happened yet."
                .formatted(
                        form.findValue("--where")
                                .map(scope -> worker + " jobs where " + TextUtils.replaceUnprintable(scope.strip()))
                                .orElse("every " + worker + " job"),
                        context.environment(),
                        form.findValue("--for")
                                .map(time -> "for " + DurationFormat.format(DurationFormat.parseTimer(time)))
                                .orElse("until somebody resumes it")));
        lines.add("That includes jobs that are waiting or deferred now. No copy is kept, and an undo restores none.");
        PageSection.tryLoad(() -> activityStore
                        .listWorkers(context.getCaller(), context.environment(), Page.Request.UNLIMITED)
                        .items())
                .orElse(List.of())
                .stream()
                .filter(recent -> recent.worker().equals(worker))
                .forEach(recent -> lines.add("In the last %d minutes this worker ran %s in all."
                        .formatted(
                                RecentActivityStore.MINUTES,
                                NumberFormats.formatCount(recent.succeeded() + recent.failed(), "job"))));
        return commandRunner.buildPreview(
                context, lines, "Drop the jobs", "jobs drop " + TextUtils.quoteArgument(worker) + form.formatOptions());
    }

    DialogView previewUndo(PageContext context, String rawChangeId) {
        long changeId = NumberFormats.parseLong("A change's id", rawChangeId, 1, Long.MAX_VALUE);
        List<ControlEdit> edits = auditSearch
                .searchEntries(
                        context.getCaller(),
                        context.environment(),
                        new AuditFilter(null, null, null, null, null, changeId, false),
                        Page.Request.UNLIMITED)
                .items()
                .stream()
                .filter(entry -> entry.revision() != null)
                .map(AuditEntry::toEdit)
                .toList();
        if (edits.isEmpty()) {
            throw RequestRejectedException.notFound(
                    "No change " + changeId + " touched a control in " + context.environment() + ".");
        }
        List<String> lines = new ArrayList<>();
        lines.add("This would undo change %d in %s. Nothing has happened yet."
                .formatted(changeId, context.environment()));
        for (ControlEdit edit : edits) {
            ControlState restoredState =
                    edit.before() == null ? null : edit.before().restoreForUndo(context.now());
            lines.add(
                    restoredState == null
                            ? "It removes the %s %s."
                                    .formatted(
                                            edit.key().kind().label(),
                                            edit.key().name())
                            : "It reverts to: " + ControlDescriber.describeEffect(restoredState) + "."
                                    + (restoredState.dropsJobs() ? " No copy of a dropped job is kept." : ""));
        }
        return commandRunner.buildPreview(context, lines, "Undo the change", "undo " + changeId);
    }
}
