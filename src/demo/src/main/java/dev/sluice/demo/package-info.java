/** A temporary server with two real JobRunr processes under a steady load. */
@NullMarked
package dev.sluice.demo;

import org.jspecify.annotations.NullMarked;
