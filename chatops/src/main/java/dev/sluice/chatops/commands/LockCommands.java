package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.ChangeReplyFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.controls.LockService;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.List;

@Singleton
class LockCommands implements CommandFamily {
    private final LockService lockService;
    private final ChangeReplyFormatter changeReplyFormatter;
    private final Clock clock;

    LockCommands(LockService lockService, ChangeReplyFormatter changeReplyFormatter, Clock clock) {
        this.lockService = lockService;
        this.changeReplyFormatter = changeReplyFormatter;
        this.clock = clock;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                new Command(
                        "lock set",
                        List.of(),
                        CommonOptions.concatOptions(List.of(CommonOptions.FOR), CommonOptions.CHANGE),
                        "block changes during an incident or a freeze",
                        "--reason \"database failover\" --for 2h",
                        invocation -> changeReplyFormatter.formatReply(
                                invocation.getPrefix(), lockService.setLock(invocation.toChangeRequest()))),
                new Command(
                        "lock clear",
                        List.of(),
                        CommonOptions.CHANGE,
                        "allow changes again",
                        "",
                        invocation -> changeReplyFormatter.formatReply(
                                invocation.getPrefix(), lockService.clearLock(invocation.toChangeRequest()))),
                new Command(
                        "lock show",
                        List.of(),
                        CommonOptions.ENVIRONMENT,
                        "show whether changes are locked",
                        "",
                        this::showLock));
    }

    private Reply showLock(CommandInvocation invocation) {
        LockService.LockView lock = lockService.getLock(invocation.getCaller(), invocation.getEnvironment());
        if (lock.owner() == null || lock.since() == null) {
            return Reply.of(lock, TextUtils.capitalize(lock.environment()) + " is not locked.");
        }
        return Reply.of(
                        lock,
                        "%s locked %s %s ago. Reason: %s"
                                .formatted(
                                        lock.owner().name(),
                                        lock.environment(),
                                        DurationFormat.formatBetween(lock.since(), clock.instant()),
                                        lock.reason()))
                .withFooter(
                        lock.expiresAt() == null
                                ? ""
                                : "Expires in " + DurationFormat.formatBetween(clock.instant(), lock.expiresAt())
                                        + ".");
    }
}
