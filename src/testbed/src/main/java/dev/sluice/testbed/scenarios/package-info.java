/**
 * Flow-control scenarios with a server and three worker processes. A scenario returns measurements and asserts nothing.
 */
@NullMarked
package dev.sluice.testbed.scenarios;

import org.jspecify.annotations.NullMarked;
