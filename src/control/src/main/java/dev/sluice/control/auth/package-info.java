/** The caller of a request, its role, and the environments that it may access. */
@NullMarked
package dev.sluice.control.auth;

import org.jspecify.annotations.NullMarked;
