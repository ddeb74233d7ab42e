"""Each corpus's dictionary: `vws_core.selection` spread over the executors, and kept from night to night."""
