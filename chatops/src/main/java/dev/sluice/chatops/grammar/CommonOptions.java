package dev.sluice.chatops.grammar;

import dev.sluice.control.changes.CheckOverride;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The options that several commands share. */
public final class CommonOptions {
    public static final CommandOption ENV =
            new CommandOption("env", "staging", "the environment; production unless the token is scoped to another");
    public static final CommandOption STAGING = CommandOption.ofSwitch("staging", "the same as --env staging");
    public static final CommandOption PRODUCTION = CommandOption.ofSwitch("production", "the same as --env production");
    public static final CommandOption REASON = new CommandOption(
            "reason", "\"database is slow\"", "the reason, stored in the audit log and with the control");
    public static final CommandOption FOR =
            new CommandOption("for", "2h", "restore the previous state after this duration");
    public static final CommandOption IF_CHANGE =
            new CommandOption("if-change", "412", "act only if this is still the control's newest change");
    public static final CommandOption OLDER_THAN =
            new CommandOption("older-than", "3h", "only those that are at least this old");
    public static final CommandOption WHERE =
            new CommandOption("where", "key=value", "only jobs with this attribute; may be repeated");

    /** The scope options whose name is also the attribute name. */
    static final List<CommandOption> ATTRIBUTES = List.of(
            createAttributeOption("user", "alice"),
            createAttributeOption("project", "acme/shop"),
            createAttributeOption("namespace", "acme"),
            createAttributeOption("group", "acme/web"),
            createAttributeOption("tenant", "acme"));

    public static final List<CommandOption> SCOPE = concatOptions(ATTRIBUTES, List.of(WHERE));
    public static final List<CommandOption> ENVIRONMENT = List.of(ENV, STAGING, PRODUCTION);

    /** The options of every audited and checked command. */
    public static final List<CommandOption> AUDITED = concatOptions(
            ENVIRONMENT,
            List.of(REASON),
            Stream.of(CheckOverride.values()).map(CommonOptions::of).toList());

    /** The options of every change to a control, except {@link #FOR}. */
    public static final List<CommandOption> CHANGE = concatOptions(AUDITED, List.of(IF_CHANGE));

    private CommonOptions() {}

    public static CommandOption of(CheckOverride override) {
        return CommandOption.ofSwitch(
                override.getOptionName(),
                "proceed even if the " + override.getCheckName() + " check fails; this is audited");
    }

    @SafeVarargs
    public static List<CommandOption> concatOptions(List<CommandOption>... lists) {
        List<CommandOption> all = new ArrayList<>();
        for (List<CommandOption> list : lists) {
            all.addAll(list);
        }
        return List.copyOf(all);
    }

    private static CommandOption createAttributeOption(String name, String example) {
        return new CommandOption(name, example, "only jobs of these " + name + "s, as a comma list");
    }
}
