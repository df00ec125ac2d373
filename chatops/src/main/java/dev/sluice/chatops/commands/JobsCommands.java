package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.ChangeReplyFormatter;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.controls.FlagService;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.JobScope;
import jakarta.inject.Singleton;
import java.util.List;

/** The {@code jobs} commands, which set a worker's run and drop flags without an explicit true or false. */
@Singleton
class JobsCommands implements CommandFamily {
    private interface JobsAction {
        ChangeResult applyChange(ChangeRequest request, String worker, JobScope scope);
    }

    private final FlagService flagService;
    private final ChangeReplyFormatter changeReplyFormatter;

    JobsCommands(FlagService flagService, ChangeReplyFormatter changeReplyFormatter) {
        this.flagService = flagService;
        this.changeReplyFormatter = changeReplyFormatter;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                createCommand(
                        "defer",
                        "defer a worker's jobs; they run after a resume",
                        "SlowWorker --reason \"database is slow\"",
                        flagService::deferJobs),
                createCommand(
                        "drop",
                        "discard a worker's jobs, keeping no copy",
                        "SpamWorker --user mallory",
                        flagService::dropJobs),
                createCommand(
                        "resume",
                        "let a worker's jobs run again, by removing both its flags",
                        "SlowWorker",
                        flagService::resumeJobs));
    }

    private Command createCommand(String verb, String summary, String example, JobsAction action) {
        return new Command(
                "jobs " + verb,
                List.of("WORKER"),
                CommonOptions.concatOptions(List.of(CommonOptions.FOR), CommonOptions.SCOPE, CommonOptions.CHANGE),
                summary,
                example,
                invocation -> changeReplyFormatter.formatReply(
                        invocation.getPrefix(),
                        action.applyChange(
                                invocation.toChangeRequest(),
                                FlagNameParser.parseWorkerName(invocation.getArgument(0)),
                                invocation.parseScope())));
    }
}
