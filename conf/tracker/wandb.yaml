# Keys and defaults: semparse/experiment/settings.py
defaults: [wandb_schema]
