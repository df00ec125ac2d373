package dev.sluice.control.formatting;

import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.model.JobScope;
import dev.sluice.core.CompiledFlag;
import dev.sluice.core.Flag;
import dev.sluice.core.FlagGate;
import dev.sluice.core.FlagKind;
import dev.sluice.core.FlagName;
import dev.sluice.core.FlagValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes the effect of a plain flag, or the combined effect of a worker's run and drop flags. */
public final class FlagDescriber {
    private static final int MAX_SCOPES = 5;

    /**
     * The noun phrases for a set of jobs, each empty or with a leading space.
     *
     * @param all the phrase after a verb that applies to every job
     * @param negated the phrase after a negated verb
     * @param partial the phrase after a percentage
     */
    private record JobPhrases(String all, String negated, String partial) {
        static final JobPhrases OMITTED = new JobPhrases("", "", "");
        static final JobPhrases REMAINDER = new JobPhrases(" the rest", " the rest", " of the rest");
    }

    private final FlagName subject;
    private final List<Flag> flags;
    private final Map<FlagKind, CompiledFlag> compiled = new HashMap<>();

    private FlagDescriber(List<Flag> flags) {
        this.subject = flags.getFirst().parseName();
        this.flags = flags;
        flags.forEach(flag -> compiled.put(flag.parseName().kind(), new CompiledFlag(flag)));
    }

    /** Returns a describer for one plain flag, or for one or both flags of one worker. */
    public static FlagDescriber of(List<Flag> flags) {
        return new FlagDescriber(flags);
    }

    /** Formats {@code value}, such as "false" or "10% by tenant". */
    public static String formatValue(FlagValue value) {
        return value.hasPercentage()
                ? NumberFormats.formatPercent(value.percent()) + formatStickySuffix(value)
                : String.valueOf(value.enablesAll());
    }

    public static String formatScopes(List<Map<String, String>> scopes) {
        return TextUtils.joinTruncated(scopes.stream().map(JobScope::describe).toList(), MAX_SCOPES, ", or ");
    }

    /** Returns the complete effect as one phrase, such as "deferring MailJob jobs where tenant=acme". */
    public String summarizeEffect() {
        Map<String, List<Map<String, String>>> differingOverrides = groupDifferingOverrides();
        List<String> parts = new ArrayList<>();
        boolean baseIsDefault = flags.stream()
                .allMatch(flag ->
                        flag.resolveBaseValue().equals(flag.parseName().kind().getDefaultValue()));
        if (!baseIsDefault || differingOverrides.isEmpty()) {
            parts.add(describeScopes(List.of(Map.of())));
        }
        differingOverrides.forEach((state, scopes) ->
                parts.add(parts.isEmpty() ? describeScopes(scopes) : state + " where " + formatScopes(scopes)));
        return String.join("; ", parts);
    }

    /**
     * Returns a phrase such as "deferring all MailJob jobs" for {@code scopes}, which must all have the same state. The
     * empty scope denotes the base value.
     */
    public String describeScopes(List<Map<String, String>> scopes) {
        Map<String, String> scope = scopes.getFirst();
        String scopeClause = scope.isEmpty() ? "" : " where " + formatScopes(scopes);
        if (!subject.controlsJobs()) {
            return subject + " is " + describeState(scope) + scopeClause;
        }
        boolean all = scope.isEmpty() && groupDifferingOverrides().isEmpty();
        String jobs = " " + subject.subject() + " jobs" + scopeClause;
        return describeJobs(
                scope, new JobPhrases((all ? " all" : "") + jobs, (all ? " any" : "") + jobs, " of" + jobs));
    }

    /** Describes the state in {@code scope} without the worker or flag name, such as "deferring" or "on". */
    public String describeState(Map<String, String> scope) {
        if (subject.controlsJobs()) {
            return describeJobs(scope, JobPhrases.OMITTED);
        }
        FlagValue value = getValue(FlagKind.PLAIN, scope);
        if (value.hasPercentage()) {
            return "on for " + NumberFormats.formatPercent(value.percent())
                    + (value.sticky() == null ? " of actors" : formatStickySuffix(value));
        }
        return value.enablesAll() ? "on" : "off";
    }

    /** Returns the override scopes whose state differs from the base state, grouped by state. */
    private Map<String, List<Map<String, String>>> groupDifferingOverrides() {
        if (flags.stream().allMatch(flag -> flag.listOverrides().isEmpty())) {
            return Map.of();
        }
        String baseState = describeState(Map.of());
        Map<String, List<Map<String, String>>> byState = groupByState(
                flags.stream().flatMap(flag -> flag.listOverrides().stream()).map(FlagGate::scope));
        byState.remove(baseState);
        return byState;
    }

    public Map<String, List<Map<String, String>>> groupByState(Stream<Map<String, String>> scopes) {
        return scopes.distinct()
                .collect(Collectors.groupingBy(this::describeState, LinkedHashMap::new, Collectors.toList()));
    }

    private String describeJobs(Map<String, String> scope, JobPhrases jobs) {
        FlagValue drop = getValue(FlagKind.DROP, scope);
        FlagValue run = getValue(FlagKind.RUN, scope);
        // Without the run flag, the decision for jobs that are not dropped is unknown.
        boolean hasRunFlag = compiled.containsKey(FlagKind.RUN);
        if (drop.enablesAll()) {
            return describeDropping(jobs.all());
        }
        if (drop.hasPercentage()) {
            return describeDropping(" " + formatPercentage(drop, jobs.partial()))
                    + (hasRunFlag ? " and " + describeRunning(run, JobPhrases.REMAINDER, "the others") : "");
        }
        return hasRunFlag ? describeRunning(run, jobs, "the rest") : "not dropping" + jobs.negated();
    }

    private String describeDropping(String jobPhrase) {
        return flags.stream().anyMatch(Flag::suspended)
                ? "deferring, under a suspended drop" + (jobPhrase.isEmpty() ? "" : "," + jobPhrase)
                : "dropping" + jobPhrase;
    }

    private static String describeRunning(FlagValue run, JobPhrases jobs, String remainder) {
        if (run.hasPercentage()) {
            return "running " + formatPercentage(run, jobs.partial())
                    + (jobs.equals(JobPhrases.OMITTED) ? "" : " and deferring " + remainder);
        }
        return (run.enablesAll() ? "running" : "deferring") + jobs.all();
    }

    private static String formatPercentage(FlagValue value, String suffix) {
        return NumberFormats.formatPercent(value.percent()) + suffix + formatStickySuffix(value);
    }

    private static String formatStickySuffix(FlagValue value) {
        return value.sticky() == null ? "" : " by " + value.sticky();
    }

    private FlagValue getValue(FlagKind kind, Map<String, String> scope) {
        CompiledFlag flag = compiled.get(kind);
        return flag == null ? kind.getDefaultValue() : flag.resolveValue(scope);
    }
}
