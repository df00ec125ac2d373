package dev.sluice.chatops.grammar;

import java.util.List;

/** A group of commands. The interpreter registers the commands of every bean of this type. */
public interface CommandFamily {
    List<Command> getCommands();
}
