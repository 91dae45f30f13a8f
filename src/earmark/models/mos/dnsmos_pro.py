"""DNSMOS Pro (Cumlin et al., 2024): a small CNN that predicts a Gaussian over the MOS."""

from earmark.models.shared.gaussian_cnn import GaussianCnn, GaussianCnnConfig


class DnsmosPro(GaussianCnn):
    Config = GaussianCnnConfig


MODEL = DnsmosPro
