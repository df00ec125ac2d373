package dev.sluice.core.flow;

/** Sends new jobs that match {@code selector} to {@code queue}. */
public record Route(String selector, String queue) {}
