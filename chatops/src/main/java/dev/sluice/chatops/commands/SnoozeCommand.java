package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.controls.ReminderService;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
class SnoozeCommand implements CommandFamily {
    private final ReminderService reminderService;

    SnoozeCommand(ReminderService reminderService) {
        this.reminderService = reminderService;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(new Command(
                "snooze",
                List.of("NAME"),
                CommonOptions.concatOptions(List.of(CommonOptions.FOR), CommonOptions.AUDITED),
                "postpone the reminder of a lingering control; --for defaults to 1d",
                "run_jobs_SlowWorker --for 1d",
                this::snoozeReminder));
    }

    private Reply snoozeReminder(CommandInvocation invocation) {
        ReminderService.SnoozeResult snoozed =
                reminderService.snoozeReminders(invocation.toChangeRequest(), invocation.getArgument(0));
        return Reply.of(
                        snoozed,
                        "No reminder of %s in %s until %s. Jobs flow as before."
                                .formatted(
                                        String.join(" or ", snoozed.names()),
                                        snoozed.environment(),
                                        DurationFormat.formatTimestamp(snoozed.until())))
                .asBroadcast();
    }
}
