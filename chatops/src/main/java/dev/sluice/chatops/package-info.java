/** The command language that Slack, the CLI and the API share. */
@NullMarked
package dev.sluice.chatops;

import org.jspecify.annotations.NullMarked;
