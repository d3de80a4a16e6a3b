"""Learn to turn sentences into formal meanings."""
