package dev.sluice.chatops.grammar;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.ProgressListener;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandParserTest {
    private static final CommandOption ACTORS = CommandOption.ofSwitch("actors", "");
    private static final CommandParser PARSER = new CommandParser(List.of(
            new Command(
                    "feature set",
                    List.of("NAME", "VALUE"),
                    CommonOptions.concatOptions(
                            List.of(ACTORS, CommonOptions.FOR), CommonOptions.SCOPE, CommonOptions.CHANGE),
                    "",
                    "x true",
                    null),
            new Command("feature get", List.of("NAME"), CommonOptions.ENVIRONMENT, "", "x", null),
            new Command("undo", List.of("[ID]"), CommonOptions.CHANGE, "", "", null)));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "feature set f 10 --actors --env staging",
                "run feature set f --actors 10 --env=staging",
                "gitlab run --staging feature --actors set f 10",
                "/chatops run feature set f --actors=10 --env = staging",
                "```feature set f 10 --actors --staging```",
                "*feature set f 10 --actors --staging*"
            })
    void acceptsOptionsAtAnyPositionAndOptionalPrefixes(String text) {
        CommandInvocation invocation = parseInvocation(text);

        assertThat(invocation.parsedCommand().arguments()).containsExactly("f", "10");
        assertThat(invocation.hasOption(ACTORS)).isTrue();
        assertThat(invocation.getEnvironment()).isEqualTo("staging");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "|''",
                "help|''",
                "feature|feature",
                "help feature|feature",
                "feature help|feature",
                "help feature set|feature set",
                "feature set x --help|feature set",
                "feature set help|feature set",
                "undo -h|undo"
            })
    void resolvesHelpTopicAtEachLevel(String text, String topic) {
        assertThat(PARSER.parse(requireNonNullElse(text, ""), CommandPrefix.NONE))
                .isEqualTo(new ParseResult.HelpRequest(topic));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '^',
            value = {
                "featur set x true|Did you mean feature set?",
                "feature sett x true|Did you mean feature set?",
                "feature set x|also needs VALUE",
                "feature set x true --projct a|Did you mean --project?",
                "feature set x true --project|--project needs a value",
                "feature set x true --project --staging|--project needs a value",
                "feature set x true --project \"\"|empty value for project",
                "feature set x true --project a,|empty value for project",
                "feature set x true --where tenant|takes key=value",
                "feature set x true --where a=1,b=2|--where of its own",
                "feature set x true --where a!=1|not an attribute",
                "feature set x true --reason db is slow|goes in quotes",
                "feature set x true --reason \"db is slow|never closed",
                "feature set x true --reason \"spam\", --user \"bob\"|not closed before the next option",
                "feature set x true --reason \"spam --user=\"bob\"|not closed before the next option",
                "feature set x true --reason “spam —where k=“v”|not closed before the next option",
                "feature set x true --staging --production|two environments",
                "feature set x true --staging=false|takes no value",
                "feature set x true --for 1h --for 2h|given twice",
                "feature get x --for 1h|has no option"
            })
    void errorMessageNamesTheCause(String text, String cause) {
        assertThatThrownBy(() -> parseToValues(text))
                .isInstanceOf(RequestRejectedException.class)
                .hasMessageContaining(cause);
    }

    @Property(seed = "1", tries = 2000)
    void normalizesAutocorrectAndChatFormatting(@ForAll("generateAutocorrectedCommands") String text) {
        assertThat(parseToValues(text))
                .isEqualTo(
                        parseToValues(
                                "feature set run_jobs_A::Slow-Job 12.5 --actors --for 90m --project a/b,c-d --where k=v --ignore-production-check --reason \"it's — “slow”, 10 %\""));
    }

    @Provide
    Arbitrary<String> generateAutocorrectedCommands() {
        Arbitrary<String> dashes = Arbitraries.of("--", "—", "–", "-", "‐‐", "−−", "—-");
        Arbitrary<String> marks = Arbitraries.of("", "`", "*", "_", "~", "\u200b");
        List<Arbitrary<String>> parts = List.of(
                Arbitraries.of("", "run", "Run", "gitlab run", "\ufeff"),
                Arbitraries.of("feature set", "Feature Set", "FEATURE\u00a0SET"),
                Combinators.combine(marks, Arbitraries.of("-", "‑", "–"))
                        .as((mark, dash) -> mark + "run_jobs_A::Slow" + dash + "Job" + mark),
                Arbitraries.of("12.5", "12,5", "12.5%", "12,5 %", "12.500", "`12.5`"),
                dashes.map(dash -> dash + "Actors"),
                Combinators.combine(
                                dashes,
                                Arbitraries.of(
                                        " 90m",
                                        "=90m",
                                        " 90 Min",
                                        " 1,5 hours",
                                        " 1h 30m",
                                        " 1 h 30 min",
                                        " PT1H30M",
                                        "=1.5 h",
                                        " \"90 minutes\""))
                        .as((dash, value) -> dash + "for" + value),
                Combinators.combine(
                                dashes,
                                Arbitraries.of(" a/b,c-d", " a/b, c-d", " a/b ,c‑d", "=“a/b, c-d”", " `a/b,c-d`"))
                        .as((dash, value) -> dash + "project" + value),
                Arbitraries.of("--where k=v", "--where k = v", "--where=k=v", "--where k=‘v’", "--where meta.k=v"),
                dashes.map(dash -> dash + "ignore–Production_check"),
                Arbitraries.of("\"\"", "“”", "„“", "«»", "‘’", "''", "\"”")
                        .map(quotes -> "--reason " + quotes.charAt(0) + "it's — “slow”, 10 %" + quotes.charAt(1)));
        Arbitrary<String> space = Arbitraries.of(" ", "  ", "\u00a0", "\u202f", "\n", "\t", "\u3000");
        return Combinators.combine(parts.stream()
                        .map(part -> Combinators.combine(part, space).as(String::concat))
                        .toList())
                .as(tokens -> String.join("", tokens));
    }

    @Property(seed = "1", tries = 2000)
    void quotedTextRoundTrips(@ForAll("generateSpecialCharacterStrings") String reason) {
        assertThat(parseInvocation("undo --reason " + TextUtils.quoteArgument(reason) + " --staging")
                        .findValue(CommonOptions.REASON))
                .contains(reason);
    }

    @Property(seed = "1", tries = 3000)
    void parsesOrRejectsAnyInput(@ForAll("generateSpecialCharacterStrings") String tail) {
        try {
            assertThat(parseToValues("feature set x true " + tail)).isNotEmpty();
        } catch (RequestRejectedException exception) {
            assertThat(exception.getErrorCode()).isEqualTo(ErrorCode.INVALID);
        }
    }

    @Provide
    Arbitrary<String> generateSpecialCharacterStrings() {
        return Arbitraries.of(
                        "\"", "'", "“", "”", "\\", " ", "a", "=", ",", "--for", "--where", "--", "—", "`", "*", "1",
                        "%", "h", "🚀")
                .list()
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
    }

    private static List<Object> parseToValues(String text) {
        if (!(PARSER.parse(text, CommandPrefix.NONE) instanceof ParseResult.ParsedCommand)) {
            return List.of("help");
        }
        CommandInvocation invocation = parseInvocation(text);
        String value = invocation.getArgument(1);
        return List.of(
                invocation.getArgument(0),
                NumberFormats.isPercentSyntax(value) ? NumberFormats.parsePercent(value) : value,
                invocation.hasOption(ACTORS),
                invocation.toChangeRequest(),
                invocation.parseScope());
    }

    private static CommandInvocation parseInvocation(String text) {
        return new CommandInvocation(
                new CommandContext(Caller.SYSTEM, CommandPrefix.NONE, null, ProgressListener.NONE),
                (ParseResult.ParsedCommand) PARSER.parse(text, CommandPrefix.NONE));
    }
}
