package dev.sluice.control.tokens;

import dev.sluice.control.auth.Caller;

/**
 * A signed-in browser session.
 *
 * @param id a random id, known only to the server and to the pages that it sends to that browser
 */
public record Session(String id, Caller caller) {}
