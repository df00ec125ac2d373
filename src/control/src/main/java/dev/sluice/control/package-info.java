/**
 * The services and their storage, in layers.
 *
 * <p>A package imports only the packages before it in this order: common, storage, auth, model, audit, tokens, outbox,
 * rules, queues, history, fleet, changes, controls, limits, archive, diagnosis, alerts, diversion.
 */
@NullMarked
package dev.sluice.control;

import org.jspecify.annotations.NullMarked;
