"""Microsoft's DNSMOS P.835 and P.808 networks, and a fast way to run them."""
