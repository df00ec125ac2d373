package dev.sluice.chatops.grammar;

import dev.sluice.chatops.replies.CommandPrefix;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.queues.store.ProgressListener;
import org.jspecify.annotations.Nullable;

/**
 * The caller and request source of a command.
 *
 * @param environment the environment that the request specifies outside the command text, or null
 * @param progress receives the progress of long-running commands
 */
public record CommandContext(
        Caller caller, CommandPrefix prefix, @Nullable String environment, ProgressListener progress) {}
