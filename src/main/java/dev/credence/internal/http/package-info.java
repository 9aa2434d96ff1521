/** The HTTP API and the dashboard, on top of the topology's queries. */
package dev.credence.internal.http;
