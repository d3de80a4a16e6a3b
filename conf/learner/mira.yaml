# Keys and defaults: semparse/learn/settings.py
defaults: [mira_schema]
