package dev.sluice.chatops.commands;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.LingeringControlFormatter;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.controls.LingeringService;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

@Singleton
class LingeringCommand implements CommandFamily {
    private final LingeringService lingeringService;
    private final Clock clock;

    LingeringCommand(LingeringService lingeringService, Clock clock) {
        this.lingeringService = lingeringService;
        this.clock = clock;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(new Command(
                "lingering",
                List.of(),
                CommonOptions.concatOptions(List.of(CommonOptions.OLDER_THAN), CommonOptions.ENVIRONMENT),
                "list the controls that still alter jobs, oldest first",
                "--older-than 3h",
                this::listLingering));
    }

    private Reply listLingering(CommandInvocation invocation) {
        Duration age = invocation
                .findValue(CommonOptions.OLDER_THAN)
                .map(DurationFormat::parse)
                .orElse(Duration.ZERO);
        LingeringService.LingeringPage listing = lingeringService.listControls(
                invocation.getCaller(), invocation.getEnvironment(), age, Page.Request.UNLIMITED);
        String ageQualifier = age.isZero() ? "" : " older than " + DurationFormat.format(age);
        int count = listing.items().size();
        List<String> items = new ArrayList<>(listing.items().stream()
                .map(control -> LingeringControlFormatter.formatControl(control, clock.instant()))
                .map("• "::concat)
                .toList());
        if (!listing.safeToDelete().isEmpty()) {
            items.add("Safe to delete, since they are at their default value:");
            listing.safeToDelete()
                    .forEach(flag -> items.add("• %s (%s, %s old)"
                            .formatted(
                                    flag.name(),
                                    flag.owner().name(),
                                    DurationFormat.formatBetween(flag.since(), clock.instant()))));
        }
        return Reply.of(
                        listing,
                        count == 0
                                ? "No control%s alters jobs in %s.".formatted(ageQualifier, listing.environment())
                                : "%s%s %s jobs in %s, oldest first:"
                                        .formatted(
                                                NumberFormats.formatCount(count, "control"),
                                                ageQualifier,
                                                count == 1 ? "alters" : "alter",
                                                listing.environment()))
                .withItems(items);
    }
}
