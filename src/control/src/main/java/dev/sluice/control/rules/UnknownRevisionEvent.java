package dev.sluice.control.rules;

import dev.sluice.control.model.Revision;

/** Fired when a revision is missing from PostgreSQL's history, which indicates a backup restore. */
public record UnknownRevisionEvent(String environment, Revision revision) {}
