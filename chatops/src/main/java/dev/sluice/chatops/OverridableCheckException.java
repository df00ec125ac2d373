package dev.sluice.chatops;

import dev.sluice.chatops.grammar.ParseResult;
import dev.sluice.control.changes.CheckFailedException;
import dev.sluice.control.common.RequestRejectedException;
import java.util.stream.Collectors;

/** A failed check. Holds the command line that repeats the request with options that override the failed checks. */
public final class OverridableCheckException extends RequestRejectedException {
    private static final long serialVersionUID = 1;

    private final String command;

    public OverridableCheckException(CheckFailedException checkFailure, ParseResult.ParsedCommand parsedCommand) {
        super(checkFailure.getErrorCode(), checkFailure.getMessage());
        command = parsedCommand.toCommandLine()
                + checkFailure.getRequiredOverrides().stream()
                        .map(override -> " --" + override.getOptionName())
                        .collect(Collectors.joining());
    }

    public String getCommand() {
        return command;
    }
}
