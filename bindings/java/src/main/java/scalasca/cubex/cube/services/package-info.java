/** Progress and file choosing for programs with a user interface. */
package scalasca.cubex.cube.services;
