/** How a device comes by its tokens: by an invitation, or by signing in at an OpenID Connect provider. */
package popcorn.keyserver.signin;
