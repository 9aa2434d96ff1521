/** The records that go into Credence and come out of it, one for each kind of topic value. */
package dev.credence.message;
