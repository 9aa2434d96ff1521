/** The dashboard's files, and the report that is made of them. */
package dev.credence.internal.dashboard;
