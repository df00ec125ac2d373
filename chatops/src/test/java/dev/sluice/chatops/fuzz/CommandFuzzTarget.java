package dev.sluice.chatops.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandContext;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandParser;
import dev.sluice.chatops.grammar.ParseResult;
import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.ErrorCode;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.queues.store.ProgressListener;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.objenesis.ObjenesisHelper;

/** Asserts that any text is either rejected as invalid or parses to the same command as its canonical form. */
public final class CommandFuzzTarget {
    /**
     * A parser for the production commands. Their services are uninitialized stubs, so each action runs only until it
     * has parsed its input.
     */
    static final CommandParser PARSER = new CommandParser(loadCommands());

    private CommandFuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        ParseResult parsed;
        try {
            parsed = PARSER.parse(new String(input, UTF_8), CommandPrefix.NONE);
        } catch (RequestRejectedException exception) {
            assertInvalidInput(exception);
            return;
        }
        if (parsed instanceof ParseResult.ParsedCommand parsedCommand) {
            // A button stores this command line and runs it later.
            assertThat(PARSER.parse(parsedCommand.toCommandLine(), CommandPrefix.NONE))
                    .as(parsedCommand.toCommandLine())
                    .isEqualTo(parsedCommand);
            readArguments(parsedCommand);
        }
    }

    static void assertInvalidInput(RequestRejectedException exception) {
        assertThat(exception.getErrorCode()).isEqualTo(ErrorCode.INVALID);
        assertThat(exception.getMessage()).isNotBlank().hasSizeLessThan(2_000);
        assertThat(exception.getMessage().lines()).allMatch(line -> line.equals(TextUtils.replaceUnprintable(line)));
    }

    private static void readArguments(ParseResult.ParsedCommand parsedCommand) {
        try {
            var _ = parsedCommand
                    .command()
                    .action()
                    .apply(new CommandInvocation(
                            new CommandContext(Caller.SYSTEM, CommandPrefix.NONE, null, ProgressListener.NONE),
                            parsedCommand));
        } catch (RequestRejectedException exception) {
            assertInvalidInput(exception);
        } catch (NullPointerException exception) {
            if (!isFromUninitializedStub(exception)) {
                throw exception;
            }
        }
    }

    /**
     * Returns whether a null field of a stub caused {@code exception}. The exception message names the field, unless a
     * method reference threw the exception.
     */
    private static boolean isFromUninitializedStub(NullPointerException exception) {
        StackTraceElement[] frames = exception.getStackTrace();
        return String.valueOf(exception.getMessage()).matches(".* because \"this\\.[\\w.]+\" is null")
                || (frames[0].getMethodName().equals("requireNonNull")
                        && frames[1].getClassName().startsWith("dev.sluice.control."));
    }

    private static List<Command> loadCommands() {
        try {
            List<Command> commands = new ArrayList<>();
            for (ClassPath.ClassInfo type : ClassPath.from(CommandParser.class.getClassLoader())
                    .getTopLevelClasses("dev.sluice.chatops.commands")) {
                if (CommandFamily.class.isAssignableFrom(type.load())) {
                    Constructor<?> constructor = type.load().getDeclaredConstructors()[0];
                    constructor.setAccessible(true);
                    commands.addAll(((CommandFamily)
                                    constructor.newInstance(createUninitializedStubs(constructor.getParameterTypes())))
                            .getCommands());
                }
            }
            return commands;
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Object[] createUninitializedStubs(Class<?>[] types) {
        return Stream.of(types)
                .map(type -> Modifier.isAbstract(type.getModifiers()) ? null : ObjenesisHelper.newInstance(type))
                .toArray();
    }
}
