package dev.sluice.chatops.commands;

import static java.util.Objects.requireNonNull;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandOption;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.audit.AuditEntry;
import dev.sluice.control.audit.AuditFilter;
import dev.sluice.control.audit.AuditSearchService;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.controls.FlagService;
import dev.sluice.control.controls.FlagView;
import dev.sluice.control.formatting.ControlDescriber;
import dev.sluice.control.formatting.FlagDescriber;
import dev.sluice.control.model.ControlEdit;
import dev.sluice.control.model.ControlKey;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.ControlState;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.FlagState;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.rules.RuleCache;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code feature} commands that read flags. */
@Singleton
class FeatureQueryCommands implements CommandFamily {
    private static final CommandOption MATCH =
            new CommandOption("match", "run_jobs", "only flags whose name contains this text");
    private static final Page.Request FIRST_PAGE = new Page.Request(null, 30);

    private final FlagService flagService;
    private final AuditSearchService auditSearch;
    private final EnvironmentRegistry environments;
    private final RuleCache ruleCache;
    private final Clock clock;

    FeatureQueryCommands(
            FlagService flagService,
            AuditSearchService auditSearch,
            EnvironmentRegistry environments,
            RuleCache ruleCache,
            Clock clock) {
        this.flagService = flagService;
        this.auditSearch = auditSearch;
        this.environments = environments;
        this.ruleCache = ruleCache;
        this.clock = clock;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                new Command(
                        "feature get",
                        List.of("NAME"),
                        CommonOptions.ENVIRONMENT,
                        "show a flag, its overrides and its owner",
                        "run_jobs_SlowWorker",
                        this::showFlag),
                new Command(
                        "feature list",
                        List.of(),
                        CommonOptions.concatOptions(List.of(MATCH), CommonOptions.ENVIRONMENT),
                        "list flags",
                        "--match run_jobs",
                        this::listFlags),
                new Command(
                        "feature history",
                        List.of("[NAME]"),
                        CommonOptions.ENVIRONMENT,
                        "show the latest changes of any kind, or to one flag, with their ids",
                        "run_jobs_SlowWorker",
                        this::listHistory));
    }

    private Reply showFlag(CommandInvocation invocation) {
        FlagName name = FlagNameParser.parseFlagName(invocation.getArgument(0));
        FlagView view = flagService.getFlag(invocation.getCaller(), invocation.getEnvironment(), name);
        Flag flag = view.setting().flag();
        List<String> headerLines = new ArrayList<>();
        headerLines.add("%s is %s in %s: %s."
                .formatted(
                        name,
                        view.stored()
                                ? FlagDescriber.formatValue(flag.resolveBaseValue())
                                : "not set, and so " + FlagDescriber.formatValue(flag.resolveBaseValue()) + ",",
                        view.environment(),
                        view.effect()));
        findOverridingDropFlag(view)
                .ifPresent(drop -> headerLines.add("But drop takes precedence, and " + drop.name() + " is set: "
                        + FlagDescriber.of(List.of(flag, drop)).summarizeEffect() + "."));
        if (view.stored()) {
            headerLines.add(TextUtils.capitalize(formatOwnership(view)) + "." + formatExpiry(view.expiresAt()));
        }
        return Reply.of(view, headerLines)
                .withItems(view.overrides().stream()
                        .map(override -> "  " + JobScope.describe(override.scope()) + " → " + override.value() + "."
                                + formatExpiry(override.expiresAt()))
                        .toList());
    }

    private Reply listFlags(CommandInvocation invocation) {
        String environment = authorizeEnvironment(invocation);
        Optional<String> match = invocation.findValue(MATCH);
        Page<FlagView> page =
                flagService.listFlags(invocation.getCaller(), environment, match.orElse(null), Page.Request.UNLIMITED);
        String qualifier =
                match.map(text -> " matching " + TextUtils.quote(text)).orElse("") + " in " + environment;
        return Reply.of(
                        page,
                        page.items().isEmpty()
                                ? "No flags" + qualifier + "."
                                : NumberFormats.formatCount(page.items().size(), "flag") + qualifier + ":")
                .withItems(page.items().stream()
                        .map(view -> "• " + view.name() + " = "
                                + FlagDescriber.formatValue(
                                        view.setting().flag().resolveBaseValue()) + ": "
                                + view.effect()
                                + findOverridingDropFlag(view)
                                        .map(drop -> ", but " + drop.name() + " takes precedence")
                                        .orElse("")
                                + "; " + formatOwnership(view) + ".")
                        .toList());
    }

    private Reply listHistory(CommandInvocation invocation) {
        String environment = authorizeEnvironment(invocation);
        Optional<String> name =
                invocation.findArgument(0).map(FlagNameParser::parseFlagName).map(FlagName::toString);
        boolean flagsOnly = name.isPresent() || !invocation.getCaller().role().hasPermission(Permission.READ);
        Page<AuditEntry> page = flagsOnly
                ? auditSearch.listEntries(
                        invocation.getCaller(), environment, ControlKind.FLAG.label(), name.orElse(null), FIRST_PAGE)
                : auditSearch.searchEntries(invocation.getCaller(), environment, AuditFilter.CHANGES, FIRST_PAGE);
        String qualifier = (flagsOnly ? " to " + name.orElse("flags") : "") + " in " + environment;
        Reply reply = Reply.of(
                        page,
                        page.items().isEmpty()
                                ? "No changes" + qualifier + "."
                                : "Changes" + qualifier + ", newest first:")
                .withItems(page.items().stream()
                        .map(FeatureQueryCommands::formatEntry)
                        .toList());
        return page.next() == null ? reply : reply.withFooter("Older changes are in /api/v1/audit.");
    }

    private static String formatEntry(AuditEntry entry) {
        return "• %d, %s, %s%s, %s: %s%s%s%s"
                .formatted(
                        entry.changeId(),
                        DurationFormat.formatTimestamp(entry.at()),
                        entry.actor().name(),
                        entry.door() == RequestSource.SYSTEM
                                ? ""
                                : " through " + entry.door().getDisplayName(),
                        entry.action(),
                        entry.name(),
                        entry.revision() == null ? "" : formatTransition(entry.toEdit()),
                        entry.reason() == null ? "" : ". Reason: " + entry.reason(),
                        entry.ignoredChecks().isEmpty()
                                ? ""
                                : ". Ignored checks: " + String.join(", ", entry.ignoredChecks()));
    }

    private static String formatTransition(ControlEdit edit) {
        return edit.key().kind() == ControlKind.FLAG
                ? " " + formatFlagState(edit.key(), edit.before()) + " → " + formatFlagState(edit.key(), edit.after())
                : " " + formatEffect(edit.before()) + " → " + formatEffect(edit.after());
    }

    private static String formatEffect(@Nullable ControlState state) {
        if (state == null) {
            return "not set";
        }
        Instant until = state.findNextExpiry();
        return ControlDescriber.describeEffect(state)
                + (until == null ? "" : " until " + DurationFormat.formatTimestamp(until));
    }

    private static String formatFlagState(ControlKey key, @Nullable ControlState state) {
        Flag flag = FlagState.extractFlag(key, state);
        List<String> gates = flag.gates().stream()
                .map(gate -> FlagDescriber.formatValue(gate.value())
                        + (gate.scope().isEmpty() ? "" : " where " + JobScope.describe(gate.scope()))
                        + (gate.expiry() == null
                                ? ""
                                : " until "
                                        + DurationFormat.formatTimestamp(Instant.ofEpochMilli(
                                                gate.expiry().atMillis()))))
                .toList();
        return gates.isEmpty()
                ? "not set"
                : TextUtils.joinTruncated(gates, 3, ", ") + (flag.suspended() ? " (suspended)" : "");
    }

    /**
     * Returns the worker's drop flag, which takes precedence, if {@code view} is a run flag and the drop flag is set.
     */
    private Optional<Flag> findOverridingDropFlag(FlagView view) {
        FlagName name = FlagName.of(view.name());
        return Optional.of(ruleCache
                        .getCurrentRules(view.environment())
                        .getRules()
                        .getFlag(new FlagName(FlagKind.DROP, name.subject())))
                .filter(drop -> name.kind() == FlagKind.RUN && !drop.hasDefaultValue());
    }

    private String formatOwnership(FlagView view) {
        return "set by " + requireNonNull(view.owner()).name() + ", "
                + DurationFormat.formatBetween(requireNonNull(view.since()), clock.instant()) + " old"
                + (view.reason() == null ? "" : " (" + view.reason() + ")");
    }

    private String formatExpiry(@Nullable Instant expiresAt) {
        return expiresAt == null ? "" : " Expires in " + DurationFormat.formatBetween(clock.instant(), expiresAt) + ".";
    }

    private String authorizeEnvironment(CommandInvocation invocation) {
        return environments.authorizeEnvironment(
                invocation.getCaller(), Permission.READ_FLAGS, invocation.getEnvironment());
    }
}
