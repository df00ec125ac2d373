/** Synchronizes a process's rules with the server. Not public API: it may change in any release. */
@NullMarked
package dev.sluice.sdk.internal;

import org.jspecify.annotations.NullMarked;
