/** The real job engines that a scenario runs on. */
@NullMarked
package dev.sluice.testbed.engines;

import org.jspecify.annotations.NullMarked;
