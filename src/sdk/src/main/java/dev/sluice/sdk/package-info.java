/** The client for processes that run jobs. The entry point is {@link dev.sluice.sdk.Sluice}. */
@NullMarked
package dev.sluice.sdk;

import org.jspecify.annotations.NullMarked;
