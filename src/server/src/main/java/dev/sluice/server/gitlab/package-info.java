/** A GitLab-compatible REST API, so that scripts and clients written for GitLab work unchanged. */
@NullMarked
package dev.sluice.server.gitlab;

import org.jspecify.annotations.NullMarked;
