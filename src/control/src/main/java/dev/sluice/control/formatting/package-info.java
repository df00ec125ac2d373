/** Describes the states of controls as phrases, for replies, pages and the {@code effect} field of the API. */
@NullMarked
package dev.sluice.control.formatting;

import org.jspecify.annotations.NullMarked;
