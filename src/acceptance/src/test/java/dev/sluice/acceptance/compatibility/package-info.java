/** Tests that the current build keeps the API and reads the data of release 0.1.0. */
package dev.sluice.acceptance.compatibility;
