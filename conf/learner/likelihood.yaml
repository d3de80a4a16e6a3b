# Keys and defaults: semparse/learn/settings.py
defaults: [likelihood_schema]
