/** The demo's jobs. The package name is short because users type the fully qualified class names. */
@NullMarked
package demo;

import org.jspecify.annotations.NullMarked;
